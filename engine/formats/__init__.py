"""Boards, moves, deal files and game logs: ours and other programs'.

`boards`, `moves`, `deals.reading` and `logs` are the ways in. Each tells a file's form and hands a
`Source` to that form's module, which must use every line, `skip` it or refuse it.
"""
