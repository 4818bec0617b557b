"""Many languages in one space: their maps, their sides and the ranker that they share."""
