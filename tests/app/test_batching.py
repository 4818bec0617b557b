"""What waits for what in a server's searches."""

import threading
from concurrent.futures import ThreadPoolExecutor

from wordbridge.api.batching import Batcher
from wordbridge.retrieval.ranking import Search


def test_a_ranking_does_not_wait_behind_a_search():
    batcher, begun, may_end = Batcher(), threading.Event(), threading.Event()

    def long_search(rows):
        begun.set(), may_end.wait(30)
        return rows

    with ThreadPoolExecutor(1) as pool:
        searching = pool.submit(batcher, Search("csls", long_search), [1])
        assert begun.wait(30) and batcher(Search("model", list, "rankings"), [2]) == [2] and not searching.done()
        may_end.set()
        assert searching.result() == [1]
