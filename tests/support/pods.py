"""Runs a rendered pod as a local process: its volumes become folders, and it binds to loopback."""

import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import mkdtemp


def pod_of(manifest):
    spec = manifest["spec"]
    return spec.get("jobTemplate", {"spec": spec})["spec"]["template"]["spec"]


def start(manifest, config_map, secret, folder):
    """Returns the process. Its `folders` are by mount path, and its output is in its `log`."""
    pod, home = pod_of(manifest), Path(mkdtemp(dir=folder))
    [container] = pod["containers"]
    volumes = {volume["name"]: volume for volume in pod["volumes"]}
    folders = {}
    for mount in container["volumeMounts"]:
        (place := home / mount["name"]).mkdir()
        folders[mount["mountPath"]] = place
        if source := volumes[mount["name"]].get("configMap"):
            assert source["name"] == config_map["metadata"]["name"]
            for name, text in config_map["data"].items():
                (place / name).write_text(text, encoding="utf-8")

    def here(text):
        mounted = rf"(?<![\w/])({'|'.join(folders)})\b"
        return re.sub(mounted, lambda path: str(folders[path[1]]), text).replace(
            "0.0.0.0", "127.0.0.1"
        )

    inherited = ("PYTHONPATH", "SNOWFLAKE_DISABLE_PLATFORM_DETECTION")
    environment = {name: os.environ[name] for name in inherited if name in os.environ}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}"
    environment |= secret if container["envFrom"] else {}
    for variable in container["env"]:
        key = variable.get("valueFrom", {}).get("secretKeyRef", {}).get("key")
        environment[variable["name"]] = secret[key] if key else here(variable["value"])
    with (home / "log").open("w") as log:
        process = subprocess.Popen(
            list(map(here, container["command"])),
            cwd=here(container["workingDir"]),
            env=environment,
            stdout=log,
            stderr=log,
        )
    process.folders, process.log = folders, home / "log"
    return process
