<?xml version="1.0" encoding="utf-8"?>
<resources>
    <bool name="light_bars">false</bool>
    <color name="page">#0F1413</color>
    <color name="source_card">#1C2321</color>
    <color name="target_card">#14352F</color>
    <color name="ink">#E3EAE7</color>
    <color name="faint_ink">#A6B5B0</color>
    <color name="accent">#74DBC4</color>
    <color name="doubt">#544400</color>
    <color name="warning">#FFB4A9</color>
</resources>
