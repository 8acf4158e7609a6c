"""What PyInstaller freezes. `python3 run.py bundle` runs it."""

import sys
from pathlib import Path

from bundle import ROOT
from bundle.icon import draw_icon
from bundle.notices import notices, unneeded_modules
from explorer import __version__
from explorer.cli.desktop import WINDOWED

# Subcommands and views are imported by name, so every module is taken.
modules = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted((ROOT / "explorer").rglob("*.py"))
]
# Others import these only if they are there. Readline is under the GPL.
unused = ["readline", "ssl", "tkinter", "PySide6.QtNetwork", "PySide6.QtTest", "PIL._avif"]
found = Analysis(
    [str(ROOT / "explorer/__main__.py")],
    pathex=[str(ROOT)],
    hiddenimports=modules,
    datas=[(str(ROOT / "assets"), "explorer/assets")],
    hookspath=[str(ROOT / "bundle/hooks")],
    excludes=[*unneeded_modules(), *unused],
    module_collection_mode={"explorer": "pyz+py"},  # the exported script is made of the source
)
binaries = [each for each in found.binaries if "opengl32sw" not in each[0]]
datas = [each for each in found.datas if not each[0].endswith(".qm")]
licences = Path(DISTPATH, "Licences.txt")
licences.write_text(notices([source for _, source, _ in binaries]), encoding="utf-8")

icon, archive = str(draw_icon(Path(workpath, "icon.png"))), PYZ(found.pure)


def program(name, console):
    look = {} if sys.platform == "linux" else {"icon": icon}
    return EXE(
        archive, found.scripts, exclude_binaries=True, name=name, console=console, upx=False, **look
    )


# Only on Windows is a program either a command or free of a console.
programs = [program("logit-explorer", console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program(WINDOWED, console=False))
folder = COLLECT(*programs, binaries, datas, name=WINDOWED, upx=False)

if sys.platform == "darwin":
    kind = "logit-explorer.project"
    BUNDLE(
        folder,
        name=f"{WINDOWED}.app",
        icon=icon,
        version=__version__,
        bundle_identifier="logit-explorer.app",
        info_plist={
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [kind],
                },
                {
                    "CFBundleTypeRole": "Viewer",
                    "LSHandlerRank": "Alternate",
                    "LSItemContentTypes": ["public.data"],
                },
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": kind,
                    "UTTypeDescription": "Logit Explorer project",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["logit"]},
                }
            ],
        },
    )
