"""The leaderboard: checked entries, ranked on one board for each dataset digest."""
