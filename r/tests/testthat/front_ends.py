"""Writes Python's answer for each task, beside the files that test-front-ends.R has made."""

import pandas as pd

import manyview

views = {name: pd.read_csv(f"{name}.csv", index_col=0) for name in ("rna", "clinic")}
known = pd.read_csv("known.csv", index_col=0)
y = known["class"]
classifier = manyview.EvidentialClassifier().fit(views, y)
pandas = {"transform": "pandas"}
answers = {
    "classify": classifier.predict_uncertainty(views),
    "regress": manyview.EvidentialRegressor().fit(views, known.dose).predict_uncertainty(views),
    "survival": manyview.EvidentialSurvival()
    .fit(views, known[["event", "time"]])
    .predict_uncertainty(views),
    "evaluate": manyview.evaluate(classifier, views, y, repeats=1).predictions,
    "explain": manyview.explain(classifier, views, y).columns,
    "audit": manyview.audit(views, y).samples,
    "embed": manyview.BottleneckEmbedder().set_output(**pandas).fit_transform(views),
    "cluster": pd.DataFrame(
        {"confidence": manyview.BottleneckClustering(3).fit(views).confidence_}
    ),
    "factors": manyview.Factors().set_output(**pandas).fit_transform(views),
    "impute": manyview.Imputer().fit_transform(views)["clinic"],
    "load": manyview.load("from-r").predict_uncertainty(views),
}
for task, answer in answers.items():
    answer.to_csv(f"python-{task}.csv", index=False)
