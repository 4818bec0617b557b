"""Most tests need a trained pair but not its best accuracy. Those that do ask for the fixture `full_training`."""


def shorten_training():
    """Returns the number of steps that each module had."""
    from wordbridge.fitting.evidence import tuning
    from wordbridge.fitting.reranker import network
    from wordbridge.maps import margin_training

    full_steps = {module: module.STEPS for module in (margin_training, network, tuning)}
    for module in full_steps:
        module.STEPS //= 5
    return full_steps
