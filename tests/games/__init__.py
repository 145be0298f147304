"""Small games, each written in the way that some game programmers write theirs."""
