"""The follow-up survey, and the segments that its answers form."""
