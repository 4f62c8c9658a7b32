"""What a rule has posted, read back once, in the terms of a tour.

A rule is OR-Tools on our variables. To understand one, let it post itself to a model that has
nothing but those variables, and read what it has written there:

    model.cp.add(model.step("a1") <= 20)        reads back as        1 * step(a1)  in  [-inf, 20]

On a finished tour step(a1) is a number, so arithmetic tells whether the rule holds. A user's rule
is run once in a call. The circuit gets a copy of what it posted, and the checker, the windows, the
frontier, the search and the audit all read that same posting.

    questions    what a rule may ask of any model
    bare_model   the model with nothing but the tour's variables
    calling      runs a rule or measure on a model, and refuses what is neither
    constraints  a constraint as a `Sum`, or else as `Opaque`
    posting      what one rule or measure has posted
    once         runs each for that the first time that it is wanted, and remembers
    widening     room for a measure's own variables
    ranges       how far a sum or a function of variables can go
    deriving     the facts in a posting, and the rest
    completing   a problem's records, completed by those
    copying      a posting, posted again on another model
    posted       the postings of several rules together, and the variables' values on a tour
    judge        whether a tour keeps those, and what a measure comes to
    wording      a broken constraint in words

All but `completing` import OR-Tools, so the layers above import them only when they need them.
"""
