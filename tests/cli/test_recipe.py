"""`--experts`, and the recipe that `inspect` shows."""

import json
import re

DATA = "genes.csv lipids.csv --labels labels.csv"


def inspected(folder):
    return json.loads(folder.ok("inspect model --json").stdout)


def test_inspect_shows_the_recipe(folder):
    folder.train()
    assert inspected(folder)["recipe"] == {
        "view_experts": ["network", "trees"],
        "joined_experts": ["linear", "kernel", "trees", "discriminant"],
        "folds": 4,
        "refits": False,
        "embeds": False,
        "race_share": 1,
    }
    text = folder.ok("inspect model").stdout
    assert re.search(r"joined_experts +linear,kernel,trees", text)
    assert re.search(r"refits +false", text)


def test_the_paper_has_no_recipe(folder):
    folder.train(f"{DATA} --preset paper --learning-rate 0.01")
    assert "recipe" not in inspected(folder)
    assert "recipe" not in folder.ok("inspect model").stdout


def test_only_the_named_experts_are_trained(folder):
    folder.train(f"{DATA} --experts trees,kernel")
    model = inspected(folder)
    assert model["options"]["experts"] == ["trees", "kernel"]
    assert (
        model["recipe"]["view_experts"] == model["recipe"]["joined_experts"] == ["trees", "kernel"]
    )
    joined = [source["name"] for source in model["sources"] if not source["is_view"]]
    assert joined == ["joined kernel", "joined trees"]
    assert list(folder.table("predict model genes.csv lipids.csv")["label"]) == list(folder.labels)


def test_experts_that_cannot_serve_are_refused(folder):
    folder.refused(f"train {DATA} -o model --experts trees,forest", "'forest'", "'kernel'")
    folder.refused(f"evaluate {DATA} --experts forest", "'forest'", "'kernel'")
    folder.refused(f"train {DATA} -o model --experts trees --preset paper", "'paper'", "experts")
