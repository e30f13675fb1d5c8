from properties import parametrize_with_properties


@parametrize_with_properties(suites=["agreement", "invariants"])
def test_property(check):
    check()
