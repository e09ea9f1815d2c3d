"""Facts to judgement: debts, then dimensions, then the overall score."""
