"""Write penguin_models.csv: what twelve small models say about the species of each penguin."""

from pathlib import Path

import pandas as pd
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

HERE = Path(__file__).parent
MEASURES = {
    "bill": ["bill_length_mm", "bill_depth_mm"],
    "size": ["flipper_length_mm", "body_mass_g"],
    "lengths": ["bill_length_mm", "flipper_length_mm"],
    "all": ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"],
}
MODELS = {
    "tree": DecisionTreeClassifier(max_depth=2, random_state=0),
    "bayes": GaussianNB(),
    "nearest": KNeighborsClassifier(1),
}

penguins = pd.read_csv(HERE / "penguins.csv").dropna(subset=MEASURES["all"])
training = penguins.iloc[::12]
rest = penguins.drop(training.index)
pool = rest[["island", *MEASURES["all"], "species"]].convert_dtypes()
pool.insert(0, "bird", [f"P{row + 1:03}" for row in rest.index])
for kind, model in MODELS.items():
    for name, columns in MEASURES.items():
        model.fit(training[columns], training["species"])
        pool[f"model_{kind}_{name}"] = model.predict(rest[columns])
pool.to_csv(HERE / "penguin_models.csv", index=False)
