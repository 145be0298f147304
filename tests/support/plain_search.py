"""The slow, obvious model of pixcol.reach: a breadth-first search that always calls `step`."""

from collections import defaultdict

_crossed = None  # While the model calls `step`, the sensors that it says it met


def went(move_or_field, position=None):
    """A test's controller passes each move that it takes, or each pixel that it steps to."""
    if _crossed is not None:
        is_move = position is None
        _crossed.update(move_or_field.touched if is_move else move_or_field.touching(position))
    return move_or_field


def advance(step, state, input):
    """The next state, and the sensors that were crossed on the way."""
    global _crossed
    _crossed = set()
    try:
        return step(state, input), frozenset(_crossed)
    finally:
        _crossed = None


def meets(state, goal, crossed=frozenset()):
    if isinstance(goal, list):
        return any(meets(state, part, crossed) for part in goal)
    if isinstance(goal, str):
        return goal in crossed | state.field.touching(state.position) | {
            *getattr(state, "touched", ())
        }
    return bool(goal(state))


def key_of(state):
    """Equality may leave the field out, and two Field objects may be the same view of a level."""
    field = state.field
    plain = state._replace(field=None) if isinstance(state, tuple) else state
    return plain, id(field.level), field.collider, field.down


class PlainSearch:
    """A node is a state, and the sensors that were crossed on the way to it."""

    def __init__(self, controller, start, region, avoid=None):
        simplify = controller.simplify or (lambda state: state)
        left, top, width, height = region

        def is_dead(state, crossed):
            x, y = state.position
            inside = left <= x < left + width and top <= y < top + height
            return not inside or (avoid is not None and meets(state, avoid, crossed))

        self.nodes, self.frames = [(simplify(start), frozenset())], [0]
        self.successors = []  # for each node, their indices; None stands for a death
        indices = {(key_of(self.nodes[0][0]), frozenset()): 0}
        for index, (state, _) in enumerate(self.nodes):
            self.successors.append(set())
            for input in controller.inputs:
                after, crossed = advance(controller.step, state, input)
                after = simplify(after)
                key = key_of(after), crossed
                if key not in indices:
                    indices[key] = None if is_dead(after, crossed) else len(self.nodes)
                    if indices[key] is not None:
                        self.nodes.append((after, crossed))
                        self.frames.append(self.frames[index] + 1)
                self.successors[index].add(indices[key])
        self.states = {key_of(state) for state, _ in self.nodes}
        self.positions = {tuple(state.position) for state, _ in self.nodes}

    def winners(self, goal):
        return {i for i, (state, crossed) in enumerate(self.nodes) if meets(state, goal, crossed)}

    def fewest_frames(self, goal):
        return min((self.frames[index] for index in self.winners(goal)), default=None)

    def traps(self, goal):
        """Their positions, and the fewest frames to one."""
        winners, predecessors = self.winners(goal), defaultdict(list)
        for index, successors in enumerate(self.successors):
            for successor in successors:
                predecessors[successor].append(index)
        can_end = winners | {None}
        pending = list(can_end)
        while pending:
            new = set(predecessors[pending.pop()]) - can_end
            can_end |= new
            pending += new
        frames = {0: 0} if 0 not in winners else {}
        queue = list(frames)
        for index in queue:
            for successor in self.successors[index] - winners - {None} - frames.keys():
                frames[successor] = frames[index] + 1
                queue.append(successor)
        traps = frames.keys() - can_end
        positions = {tuple(self.nodes[index][0].position) for index in traps}
        return positions, min(map(frames.get, traps), default=None)
