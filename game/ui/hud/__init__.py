"""The HUD drawn over the battle."""
