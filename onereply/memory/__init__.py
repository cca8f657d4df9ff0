"""What a turn remembers: earlier turns and facts about the customer."""
