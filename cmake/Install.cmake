# What `cmake --install` and CPack lay out. The installed tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(generated "${PROJECT_BINARY_DIR}/generated")
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/exactodds")

# Dependencies outside the system's folders must still be found after installing.
set_target_properties(exactodds exactodds-verify exactodds_shared
  PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS exactodds exactodds-verify)
install(TARGETS exactodds_shared EXPORT exactodds INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/exactodds TYPE INCLUDE)

install(EXPORT exactodds NAMESPACE exactodds:: FILE exactoddsConfig.cmake
        DESTINATION "${package_dir}")
write_basic_package_version_file("${generated}/exactoddsConfigVersion.cmake"
                                 COMPATIBILITY SameMajorVersion)
install(FILES "${generated}/exactoddsConfigVersion.cmake" DESTINATION "${package_dir}")

file(RELATIVE_PATH headers_from_libdir
     "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/exactodds.pc.in "${generated}/exactodds.pc" @ONLY)
install(FILES "${generated}/exactodds.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

install(DIRECTORY examples DESTINATION "${CMAKE_INSTALL_DATADIR}/exactodds")
install(DIRECTORY docs TYPE DOC PATTERN "*.1" EXCLUDE)
install(FILES README.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES docs/reference/exactodds-verify.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")

# The program writes these from its command records.
function(install_help kind folder name)
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:exactodds>\" help --as ${kind}
                OUTPUT_FILE \"${generated}/${name}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES "${generated}/${name}" DESTINATION "${folder}")
  # It exists from now on, so that installing as root leaves it its owner's.
  file(TOUCH "${generated}/${name}")
endfunction()
install_help(man "${CMAKE_INSTALL_MANDIR}/man1" exactodds.1)
install_help(bash "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" exactodds)
install_help(zsh "${CMAKE_INSTALL_DATADIR}/zsh/site-functions" _exactodds)
install_help(fish "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d" exactodds.fish)

if(top_level)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The exactodds authors")
  set(CPACK_PACKAGE_VENDOR "The exactodds authors")
  set(CPACK_PACKAGE_DESCRIPTION "Computes odds as exact fractions or between proven bounds.
Holds the program, the certificate checker, and the C library with its header.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION math)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
  include(CPack)
endif()
