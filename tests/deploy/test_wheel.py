from pathlib import Path
from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]


def test_the_wheel_holds_every_module_template_asset_and_migration(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    source = {
        path.relative_to(ROOT / "src").as_posix()
        for path in (ROOT / "src/steward").rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }

    with ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if name.startswith("steward/")} == source
    assert {".html", ".css", ".yaml", ".toml"} <= {Path(name).suffix for name in source}
