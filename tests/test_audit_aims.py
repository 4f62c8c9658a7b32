"""What the audit aims at: a denial must leave only tours on which its fact is false."""

import pytest
from support import PRISM, OwnRule

from cp_knight import Facts, Problem
from cp_knight.auditing.aims import denials
from cp_knight.auditing.rule_model import RuleModel
from cp_knight.values.context import Context


@pytest.mark.parametrize(
    ("facts", "is_true"),
    [
        ({"order": [("a1", "c2")]}, lambda path: path.index("a1") < path.index("c2")),
        ({"pins": [(1, "a1")]}, lambda path: path[0] == "a1"),
        ({"pins": [(3, "a1")]}, lambda path: path[2] == "a1"),
        ({"pins": [(-1, "a1")]}, lambda path: path[-1] == "a1"),
    ],
    ids=["order", "start", "step", "end"],
)
def test_a_denial_leaves_just_the_tours_on_which_the_fact_is_false(facts, is_true):
    rule_model = RuleModel(Problem(PRISM, rules=[OwnRule(lambda model: None)]), Context())
    paths = {tuple(tour) for tour in rule_model.every_tour()}

    [denial] = denials(rule_model, Facts(**facts))
    rule_model.model.cp.add(denial)

    left = {tuple(tour) for tour in rule_model.every_tour()}
    assert left == {path for path in paths if not is_true(path)}
    assert 0 < len(left) < len(paths)
