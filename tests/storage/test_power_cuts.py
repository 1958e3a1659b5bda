"""The order in which a save reaches the disk, which decides what a power cut can leave."""

import os
from contextlib import contextmanager
from pathlib import Path

import pytest

from mistroll import Refusal
from mistroll.storage import commit, system
from mistroll.storage.commit import Write
from mistroll.storage.paths import Paths


@pytest.fixture
def paths(tmp_path):
    paths = Paths(tmp_path / "table", tmp_path / "table", tmp_path / "home")
    for folder in (paths.records, paths.sheets, paths.home):
        folder.mkdir(parents=True)
    (paths.sheets / "ash.yaml").write_bytes(b"old")
    return paths


@contextmanager
def watching(paths, fails=()):
    """Lists each flush, and each rename or removal that takes place. Those in `fails` do not."""
    calls = []

    def watched(verb, call):
        def attempt(*arguments):
            told = f"{verb} {Path(arguments[-1]).name}"
            if told in fails:
                raise OSError("The disk is gone")
            call(*arguments)
            calls.append(told)

        return attempt

    def fsync(descriptor):
        status = os.fstat(descriptor)
        (name,) = [p.name for p in paths.root.rglob("*") if os.path.samestat(p.stat(), status)]
        calls.append(f"flush {name}")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        patch.setattr(system, "flush_folder", watched("flush", lambda folder: None))
        patch.setattr(os, "rename", watched("rename to", os.rename))
        patch.setattr(os, "replace", watched("rename to", os.replace))
        patch.setattr(os, "unlink", watched("remove", os.unlink))
        yield calls


def save(paths, *others):
    commit.commit(paths, [Write(paths.sheets / "ash.yaml", b"old", b"new"), *others], b"{}\n")


def test_each_step_is_on_the_disk_before_the_next_starts(paths):
    (paths.root / "gone.yaml").write_bytes(b"gone")
    made = Write(paths.sheets / "deep" / "made.yaml", None, b"made")
    with watching(paths) as calls:
        save(paths, made, Write(paths.root / "gone.yaml", b"gone", None))
    folders = ["flush sheets", "flush deep", "flush table"]
    assert calls[:-1] == [
        "flush plan.json",
        "flush .mistroll",
        "flush .ash.yaml.mistroll-new",
        "flush sheets",  # It has a new folder.
        "flush .made.yaml.mistroll-new",
        *folders,
        "flush journal.jsonl",
        "rename to intent.json",
        "flush .mistroll",
        "rename to ash.yaml",
        "rename to made.yaml",
        "remove gone.yaml",
        *folders,
        "remove intent.json",
    ]


def test_a_save_that_is_finished_later_is_flushed_before_its_intent_goes(paths):
    stuck = ["rename to ash.yaml", "rename to plan.json"]
    with watching(paths, fails=stuck), pytest.raises(Refusal, match="will finish it"):
        save(paths)
    with watching(paths) as calls:
        commit.settle(paths.records)
    assert calls == ["rename to ash.yaml", "flush sheets", "remove intent.json"]


def test_a_rollback_is_flushed_before_its_plan_goes(paths):
    with (
        watching(paths, fails=["rename to bea.yaml"]) as calls,
        pytest.raises(Refusal, match="Nothing was saved"),
    ):
        save(paths, Write(paths.sheets / "bea.yaml", None, b"bea"))
    steps = [call for call in calls if "mistroll-new" not in call]
    assert steps[-7:-1] == [
        "rename to ash.yaml",
        "flush sheets",
        "rename to plan.json",
        "flush .mistroll",
        "flush journal.jsonl",
        "remove plan.json",
    ]
