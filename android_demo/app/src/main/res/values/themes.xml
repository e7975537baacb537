<?xml version="1.0" encoding="utf-8"?>
<resources>
    <style name="Platform" parent="android:Theme.Material.Light.NoActionBar" />

    <style name="Theme.Kseq" parent="Platform">
        <item name="android:colorAccent">@color/accent</item>
        <item name="android:windowBackground">@color/page</item>
        <item name="android:statusBarColor">@color/page</item>
        <item name="android:navigationBarColor">@color/page</item>
        <item name="android:windowLightStatusBar">@bool/light_bars</item>
        <item name="android:windowLightNavigationBar">@bool/light_bars</item>
    </style>
</resources>
