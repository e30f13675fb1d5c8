from properties import parametrize_with_properties


# .ci/installed runs them with the default effort.
@parametrize_with_properties(suites=["agreement", "invariants"], effort=0.15)
def test_property(check):
    check()
