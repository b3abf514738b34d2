"""One closed-loop run: the strategies, the controllers and the referee."""
