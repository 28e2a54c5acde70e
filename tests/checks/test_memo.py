from hook_lsp.base.cache import Memo, memoized


def test_a_memo_keeps_all_that_its_last_use_needed_and_nothing_older():
    worked, memo = [], Memo()
    square = memoized(lambda number: worked.append(number) or number**2)

    def newly_worked(numbers):
        worked.clear()
        with memo.use():
            assert [square(each) for each in numbers] == [each**2 for each in numbers]
        return worked

    assert newly_worked([*range(3000), 0]) == [*range(3000)]
    assert newly_worked(range(1, 3001)) == [3000]
    assert newly_worked(range(3000)) == [0]
