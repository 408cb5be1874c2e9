"""Reading and writing games. `reading` and `writing` choose among the formats beside them."""
