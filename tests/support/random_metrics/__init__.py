"""Random businesses and questions, put to both Steward and `tests.support.evaluator`."""
