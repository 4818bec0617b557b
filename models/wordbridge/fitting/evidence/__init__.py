"""The sources of evidence, as training fits them. The file of the same name in `model/evidence/` ranks with each."""
