"""The exact search: every state that a controller can reach from one start.

A state is split into its position and its *mode*, which is all the rest. What a mode does with an
input is traced into a decision tree, and so are goals and deaths. C follows those trees from every
position (csrc/core/search/reach_*), and calls back where a tree has a gap.

Tracing and merging states are short cuts. Each is checked against real calls, and the search starts
again without one that fails. Read in this order:

    search       one attempt, and the loop that makes as many as it takes
    states       modes, and how a user's states are read and made
    fields       the fields that a search meets
    knowledge    a controller's functions, and what has been learned about them
    learner      fills the gaps in the trees of `step`
    conditions   does the same for goals and deaths
    run          one traced call
    checks       the real calls that check the short cuts
    stops        starting again, and giving up
"""
