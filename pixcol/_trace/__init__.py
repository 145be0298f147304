"""Turns a user's Python function into a decision tree, by running it on stand-in arguments.

A rule learns about the level only by asking its field, and each question has two answers. The
tracer calls the rule once for each combination of answers. One call is one path through a tree,
which holds for every level that has the same `down`:

    blocked at (x + 1, y)? -- no --> return (x + 1, y)
        | yes
    blocked at (x, y - 1)? -- yes --> return (x, y)
        | no
       ...

The contract is that the function is **pure**: its result depends only on its arguments and on
values that stay the same, and it changes nothing. `purity` checks that on every path.

The built-in `Rules` is C, and is traced in the same way. Given a stand-in as its field, it calls
`StandInField._call_rule`. That runs the real C rule through `Rules._step_asking`, in an empty level
that passes each of the rule's questions back to the stand-in.

To follow a rule from its function to its proof, read in this order:

    questions, tree   what can be asked, and the tree of questions and results
    rule_tree         finds every path, and builds the tree
    run               one call: the questions so far, and what their answers imply
    stand_ins         the field that the function is given; `sensors` for what it touches
    symbols           the numbers that the function is given
    purity, replay    the checks that the tree can be trusted; `snapshot` sees what has changed
    moves             the move loop, for the tools that run a rule from Python

The tree then goes to `compiled`, which hands it to C, to `pixcol.testing._prove`, or to
`pixcol._bake`. `speeds` finds the speeds at which a rule changes. `refusal` words the errors, and
`wording` describes a step.
"""
