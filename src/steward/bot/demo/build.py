"""Makes the sample project the way a person would: from CSV files, with `init`."""

import csv
from datetime import date, timedelta
from importlib.resources import files
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

from steward.bot.demo.club import generate_club
from steward.bot.demo.shop import generate
from steward.bot.service.ingest import Ingested, Progress, quiet
from steward.bot.service.project import Project
from steward.bot.service.setup import init_project
from steward.core.errors import ConfigError

# By these files a folder is known as a sample project, also one that an earlier release built.
MARKS = {"catalog.yaml": "catalog/shop.yaml", "questions.yaml": "evals/questions.yaml"}
FILES = {**MARKS, "subscriptions.yaml": "catalog/subscriptions.yaml", "policy.yaml": "policy.yaml"}


def build_demo(root: Path, today: date, progress: Progress = quiet) -> Ingested:
    if root.exists() and (not root.is_dir() or any(root.iterdir())):
        raise ConfigError(f"{root} is not an empty folder. Name a new one with --project.")
    progress("Generating the shop")
    with TemporaryDirectory(prefix="steward-") as folder:
        for name, rows in (generate(today) | generate_club(today)).items():
            with Path(folder, f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
                writer = csv.DictWriter(file, rows[0])
                writer.writeheader()
                writer.writerows(rows)
        found = init_project(root, folder, progress=progress)
    this_month = today.replace(day=1)
    dates = {
        "today": today,
        "this_month": this_month,
        "last_month": (this_month - timedelta(1)).replace(day=1),
    }
    for name, target in FILES.items():
        text = files(__package__).joinpath(name).read_text(encoding="utf-8")
        (root / target).write_text(Template(text).substitute(dates), encoding="utf-8")
    with Project(root) as project:
        project.catalogs.sync(project.catalog_folder)
        project.policies.sync(project.policy_file)
    return found


def is_demo(root: Path) -> bool:
    return all((root / target).is_file() for target in MARKS.values())
