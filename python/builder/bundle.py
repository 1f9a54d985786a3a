"""Puts private copies of the shared libraries into a wheel, with their licences. It needs Debian's
tools and patchelf."""

import hashlib
import re
import shutil
import subprocess
from pathlib import Path

# Every manylinux system has these.
SYSTEM = re.compile(r"lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so")
NOTICE = """exactodds is under the MIT licence. The libraries in exactodds/libs are under their own licences,
which stand beside this file; some are the GNU LGPL or GPL. Each is a separate file that you may
replace, and differs from the system's build only in its name and search path. Whoever passes this
wheel on must offer their sources too, which these commands fetch:

"""


def output(*words: str | Path) -> str:
    return subprocess.run(words, check=True, text=True, stdout=subprocess.PIPE).stdout


def bundle(library: Path, licences: Path) -> None:
    """Each copy gets a name of its own, so that another package's GMP or FLINT is never mixed with it."""
    needed = {
        name: Path(path).resolve()
        for name, path in re.findall(r"(\S+) => (/\S+)", output("ldd", library))
        if not SYSTEM.match(name)
    }
    private = {
        name: name.replace(".so", f"-xo{hashlib.sha256(path.read_bytes()).hexdigest()[:8]}.so")
        for name, path in needed.items()
    }
    sources = set()
    for name, path in needed.items():
        copy = shutil.copyfile(path, library.with_name(private[name]))
        output("patchelf", "--set-soname", private[name], copy)
        package = output("dpkg-query", "--search", f"*/{path.parent.name}/{path.name}").split(":")[0]
        sources.add(output("dpkg-query", "--show", "--showformat=${source:Package}=${source:Version}", package))
        terms = shutil.copyfile(f"/usr/share/doc/{package}/copyright", licences / f"{package}.txt")
        for common in re.findall(r"/usr/share/common-licenses/[\w.-]*\w", terms.read_text()):
            if Path(common).exists():
                shutil.copyfile(common, licences / Path(common).name)
    renamings = [word for name in needed for word in ("--replace-needed", name, private[name])]
    for path in library.parent.iterdir():
        output("patchelf", *renamings, path)
        output("patchelf", "--set-rpath", "$ORIGIN", path)
    (licences / "NOTICE").write_text(NOTICE + "".join(f"apt-get source {it}\n" for it in sorted(sources)))
