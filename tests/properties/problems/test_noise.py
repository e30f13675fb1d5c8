import pytest

import properties
from impl.assumption import Assumption
from properties.problems.noise import EXAMPLES, NOISE_MODELS, noise_model


@pytest.mark.parametrize("text", EXAMPLES)
def test_a_noise_model_prints_as_it_is_typed(text):
    assert str(noise_model(text)) == text


@pytest.mark.parametrize(
    "text", ["noisy", "rcn", "rcn:flip=0.5", "rcn:flip=x", "tsybakov:beta=1,c=1", "agnostic:nu=1"]
)
def test_a_bad_noise_model_is_refused(text):
    with pytest.raises(ValueError, match=r"noise|flip"):
        noise_model(text)
    with pytest.raises(ValueError, match=r"noise|flip"):
        properties.promises(assume=text)


@pytest.mark.parametrize("name", NOISE_MODELS)
def test_each_model_has_examples_of_its_own(name):
    assert {noise_model(text).name for text in NOISE_MODELS[name].examples} == {name}


def test_a_learner_reads_the_parameters_of_its_model():
    @properties.promises(assume="rcn:flip=1/4")
    def learner(task, epsilon, delta):
        model = task.assumption
        return int((model.name, model.flip, model.beta, model.c) == ("rcn", 0.25, None, None))

    assert properties.run("singletons:n=2", algorithm=learner).runs[0].excess_error == 0.5
    assert noise_model("rcn:flip=1/4") == Assumption("rcn", flip=0.25)
