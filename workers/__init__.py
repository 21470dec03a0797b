"""Operations that decide, then append."""
