"""The hooks by which pip builds the package (PEP 517). They need no other Python package.

pip's wheel is for this machine, and uses its libraries. scripts/wheel runs this file to make one
that carries them."""

import base64
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import functions
from bundle import bundle, output

ROOT = Path(__file__).resolve().parents[2]
VERSION = re.findall(r"project\(exactodds VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
NAME = f"exactodds-{VERSION}"
METADATA = f"""Metadata-Version: 2.1
Name: exactodds
Version: {VERSION}
Summary: Exact and certified probabilities of games
License: MIT
Requires-Python: >=3.10
Description-Content-Type: text/markdown

{(ROOT / "docs/guide/python.md").read_text(encoding="utf-8")}"""
LIST_FUNCTIONS = "import _library as it; print(it.command(['help', '--as', 'json']).report.decode())"


def pack(stage: Path, wheel: Path) -> None:
    record = f"{NAME}.dist-info/RECORD"
    lines = []
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(path for path in stage.rglob("*") if path.is_file()):
            name, data = path.relative_to(stage).as_posix(), path.read_bytes()
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
            archive.write(path, name)
            lines.append(f"{name},sha256={digest},{len(data)}\n")
        archive.writestr(record, "".join(lines) + f"{record},,\n")


def make_wheel(folder: Path, library: Path, portable: bool) -> str:
    system = re.sub("[-.]", "_", sysconfig.get_platform())
    if portable:
        system = system.replace("linux", "manylinux_" + platform.libc_ver()[1].replace(".", "_"))
    with tempfile.TemporaryDirectory() as stage:
        package, info = Path(stage, "exactodds"), Path(stage, f"{NAME}.dist-info")
        shutil.copytree(ROOT / "python/exactodds", package, ignore=shutil.ignore_patterns("__pycache__"))
        (package / "libs").mkdir()
        (info / "licenses").mkdir(parents=True)
        shutil.copyfile(library, package / "libs/libexactodds.so")
        shutil.copyfile(ROOT / "LICENSE", info / "licenses/LICENSE")
        if portable:
            bundle(package / "libs/libexactodds.so", info / "licenses")
        listing = f"import sys; sys.path.insert(0, sys.argv[1]); {LIST_FUNCTIONS}"
        records = output(sys.executable, "-B", "-X", "utf8", "-c", listing, package)
        (package / "_functions.py").write_text(functions.module(records), encoding="utf-8")
        (info / "METADATA").write_text(METADATA, encoding="utf-8")
        (info / "WHEEL").write_text(f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-{system}\n")
        wheel = folder / f"{NAME}-py3-none-{system}.whl"
        pack(Path(stage), wheel)
    return wheel.name


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    with tempfile.TemporaryDirectory() as build:
        only_the_library = ("-DEXACTODDS_TESTS=OFF", "-DEXACTODDS_INSTALL=OFF")
        subprocess.run(["cmake", "-S", ROOT, "-B", build, *only_the_library], check=True)
        subprocess.run(["cmake", "--build", build, "--parallel", str(os.cpu_count())], check=True)
        return make_wheel(Path(wheel_directory), next(Path(build).glob("libexactodds.*")), portable=False)


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    path = Path(sdist_directory, f"{NAME}.tar.gz").resolve()
    with tempfile.TemporaryDirectory() as folder:
        info = Path(folder, "PKG-INFO")
        info.write_text(METADATA, encoding="utf-8")
        output("git", "-C", ROOT, "archive", f"--prefix={NAME}/", f"--add-file={info}", "-o", path, "HEAD")
    return path.name


if __name__ == "__main__":
    print(Path(sys.argv[1], make_wheel(Path(sys.argv[1]), Path(sys.argv[2]), portable=True)))
