from pathlib import Path

import pytest
import yaml

from tests.support.pods import pod_of

ROOT = Path(__file__).parents[2]
EVERYTHING = {
    "policy": "users: {}",
    "settings": {"audit": {"retention_days": 400}},
    "ingress": {"enabled": True, "host": "steward.example.com", "tlsSecret": "tls"},
    "worker": {"autoscaling": {"pendingPerPod": 8}},
}


@pytest.fixture(scope="module")
def manifests(render):
    return render(**EVERYTHING)


@pytest.mark.parametrize("values", [{}, EVERYTHING], ids=["defaults", "everything"])
def test_it_passes_lint(helm, values):
    done = helm("lint", "--strict", **values)
    assert done.returncode == 0, done.stdout


def test_every_pod_is_confined(manifests):
    pods = {
        part: pod_of(manifest)
        for (kind, part), manifest in manifests.items()
        if kind in ("Deployment", "Job", "CronJob")
    }
    assert set(pods) == {"web", "worker", "migrate", "publish", "ingest", "checkpoint", "prune"}
    for pod in pods.values():
        [container] = pod["containers"]
        assert pod["securityContext"]["runAsNonRoot"] and not pod["automountServiceAccountToken"]
        assert container["securityContext"]["readOnlyRootFilesystem"]
        assert container["resources"]["limits"]["memory"]
    assert "Secret" not in {kind for kind, _ in manifests}


def test_each_selector_finds_its_own_pods(manifests):
    def chosen(selector):
        return [
            part
            for (kind, part), each in manifests.items()
            if kind in ("Deployment", "Job")
            if selector.items() <= each["spec"]["template"]["metadata"]["labels"].items()
        ]

    assert chosen(manifests["Service", "web"]["spec"]["selector"]) == ["web"]
    assert (
        len(chosen(manifests["NetworkPolicy", "pods"]["spec"]["podSelector"]["matchLabels"])) == 4
    )
    for part in ("web", "worker"):
        budget = manifests["PodDisruptionBudget", part]["spec"]
        target = manifests["HorizontalPodAutoscaler", part]["spec"]["scaleTargetRef"]
        assert chosen(budget["selector"]["matchLabels"]) == [part]
        assert target["name"] == manifests["Deployment", part]["metadata"]["name"]


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"wroker": {}}, "wroker"),
        ({"settings": {"mask_key": "in the clear"}}, "mask_key"),
        ({"catalog": {"a; b.yaml": ""}}, "a; b.yaml"),
        ({"ingress": {"enabled": True}}, "ingress.host"),
        ({"web": {"autoscaling": {"min": 9}}}, "web.autoscaling.min"),
    ],
)
def test_bad_values_are_named(helm, values, named):
    done = helm("template", **values)
    assert done.returncode and named in done.stderr


def test_the_docs_name_every_value():
    page = (ROOT / "docs/deploy.md").read_text()
    values = yaml.safe_load((ROOT / "helm/values.yaml").read_text())
    assert [name for name in values if f"`{name}" not in page] == []
