"""What a rule has posted, read back once, in the terms of a tour.

A rule is OR-Tools on our variables. To understand one, let it post itself to a model that has
nothing but those variables, and read what it has written there:

    model.cp.add(model.step("a1") <= 20)        reads back as        1 * step(a1)  in  [-inf, 20]

On a finished tour step(a1) is a number, so arithmetic tells whether the rule holds. The checker,
the windows, the frontier and the audit all read rules in this way.

    questions    what a rule may ask of any model, and the notes that the model takes
    calling      has a rule or measure post itself, and refuses what is neither
    bare_model   the model with nothing but the tour's variables
    constraints  a constraint as a `Sum`, or else as `Opaque`
    posted       all of that for some rules and a measure, and the variables' values on a tour
    solved       the values of a rule's own variables on a tour, which takes CP-SAT
    judge        whether a tour keeps what was posted, and what a measure comes to
    remembering  keeps those two for the rest of a call
    wording      a broken constraint in words

Each of these imports OR-Tools, so the layers above import them only when they need them.
"""
