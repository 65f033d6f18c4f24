"""Model back ends, the runner and the reference methods of the papers."""
