"""What the witnesses of all these claims share: the claim as written, and its parameters."""

from typing import Any

from properties.claims.claim import Claim
from properties.claims.computed.judging import Truth
from properties.claims.computed.parameters import Parameters
from properties.core.errors import InputError
from properties.core.results import Json, Result, Verdict
from properties.core.witnesses import make_witness
from properties.logic.terms import Number
from properties.models.exact import rational
from properties.reader.syntax import parse_formula


def claim_witness(claim: Claim, parameters: Parameters, **fields: Any) -> Json:
    values = {name: str(Number(value)) for name, value in parameters.items()}
    return make_witness("claim", claim.id, claim=claim.table, values=values, **fields)


def saved_parameters(claim: Claim, witness: Json) -> Parameters:
    saved, parameters = witness.get("values"), {}
    for name, allowed in claim.parameters.items():
        if not isinstance(saved, dict) or name not in saved:
            raise InputError(f'the witness has no value of {name} under "values"')
        value = rational(parse_formula(str(saved[name]), (), f"the witness's {name}"))
        if value is None or value not in allowed:
            raise InputError(
                f"the witness's {name} must be a rational with {allowed.describe(name)}"
            )
        parameters[name] = value
    return parameters


def not_reproduced(claim: Claim, outcome: Truth) -> Result:
    """The result of a replay on which the claim does not fail."""
    if outcome is Truth.HOLDS:
        return claim.result(Verdict.SUPPORTED, "it holds on the saved case, the only one tried")
    reasons = {
        Truth.OUTSIDE: "the saved case does not meet the assumptions",
        Truth.UNDEFINED: "a side is undefined on the saved case",
        Truth.UNKNOWN: "the bounds on the saved case are too wide to decide it",
    }
    return claim.result(Verdict.UNDECIDED, reasons[outcome])
