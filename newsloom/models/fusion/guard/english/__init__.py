"""What may be cut from an English sentence.

There is no parser here, so the rules work the safe way round: `shapes` lists the kinds of cut that
leave every other word attached as it was, and `meaning` then forbids those that change the news.
"""
