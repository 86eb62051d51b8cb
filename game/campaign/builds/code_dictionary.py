"""The names that a build code encodes by index. Any other name is encoded character by character.

A version's lists are part of the format: never edit them, even if the content changes. To abbreviate newer
names, add a version. Codes are written in the latest version.
"""

_VERSION_1_NAMES = {
    "hero": """
        baked battery chip frosty granny potato professor rotten tot yam
    """,
    "core": """
        almanac beanstalk beetroot firefly greenhouse lab_linear old_oak perennial pine_cone seed_tray
        sprout taproot trellis tumbleweed twin_stem
    """,
    "card": """
        - acid_rain add alternate anchor backfire blight_bloom blink blood_pact bounce bouncing_pea
        bubble_mine bundle_2 bundle_3 burrs chain_lightning coin_flip crit_up damage_double damage_plus
        drench drill eclipse electrify ember_spray envenom every_3rd executioner explosive fireball
        focus_lens frost_needle frost_nova frostbite giant_slayer glacier grave_garden guard_bee gust
        hailstorm hair_trigger halo harvest_moon heavy hedgehog hellfire hex_bolt hive homing hornet
        ice_shard if_close_else if_crowded if_elite if_far if_healthy if_hp_low if_hurt if_still ignite jump
        jump_if label leaf_guard leech_seed long_life loop_2 loop_3 magma_ball meteor mudslide nuke
        on_ailing on_bounce on_crit on_elite on_expire on_hit on_kill on_near on_timer opportunist
        pea_turret pebble petrify phoenix pierce plasma_storm potato_mine prism rain_cloud rocket satellite
        scatter scorch scythe seed_fan serpentine set shadow_orb sickle sinkhole size_up snowball
        solar_flare spark_bolt speed_up spiral spore_cloud steam_burst stone_shot sunbeam tar_pit
        tesla_tuber thermal_shock thorn_ring thunder_spear thunderclap tremor twin umbrella venom_spit
        void_ray vortex water_jet whirlpool wildfire yo_yo
    """,
    "passive": """
        abacus acorn_cap bat_wing bee_box chili coffee_bean compass compost copper_wire coupon crow
        dandelion deck_chair dew_drop dice dog_whistle fertiliser flint garden_gloves garden_gnome
        giant_marrow glass_cloche grafting_knife harvest_bell hedge_shears honey_jar ice_pack iron_pot
        last_leaf leech lightning_rod lucky_clover magnet mole_trap nettle pepper_spray pickle_jar
        piggy_bank pinwheel popcorn prize_ribbon rain_barrel scarecrow seed_bank sewing_needle skateboard
        slingshot snow_pea spring sundial sunflower telescope thick_skin thorn_vest toadstool watering_can
        weathervane wellies whetstone wind_chime
    """,
    "upgrade": """
        area armour attack_speed cpu crit crit_damage damage fire gold health ice knockback life_steal
        lightning lingering luck minions physical poison reach regeneration shot_size shot_speed speed
    """,
    "consumable": """
        bark_brew beet_tonic espresso frost_jar growth_potion melon_bomb pollen_puff seed_packet
    """,
    "parameter": """
        r1 r2 r3 r4 lt gt eq a b c 0 1 2 3 4 5 -1 hp_percent enemy_distance enemies_near elites speed
        since_hurt chance
    """,
}

VERSIONS: dict[int, dict[str, list[str]]] = {
    1: {kind_name: names.split() for kind_name, names in _VERSION_1_NAMES.items()}
}
