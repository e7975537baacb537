<?xml version="1.0" encoding="utf-8"?>
<resources>
    <bool name="light_bars">true</bool>
    <color name="page">#F3F5F4</color>
    <color name="source_card">#FFFFFF</color>
    <color name="target_card">#D9EFE9</color>
    <color name="ink">#16201D</color>
    <color name="faint_ink">#4E5C58</color>
    <color name="accent">#00695A</color>
    <color name="doubt">#FFE9A8</color>
    <color name="warning">#A8261B</color>
    <color name="launcher">#00695A</color>
</resources>
