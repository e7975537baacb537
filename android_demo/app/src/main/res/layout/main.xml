<?xml version="1.0" encoding="utf-8"?>
<!-- The frame takes the insets, so that the scroll view shrinks above the keyboard. -->
<FrameLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:layout_width="match_parent"
    android:layout_height="match_parent"
    android:fitsSystemWindows="true">

    <ScrollView
        android:id="@+id/scroll"
        android:layout_width="match_parent"
        android:layout_height="match_parent">

        <LinearLayout style="@style/Column" android:padding="16dp">

            <LinearLayout style="@style/Row" android:paddingStart="4dp">

                <LinearLayout
                    style="@style/Column"
                    android:layout_width="0dp"
                    android:layout_weight="1">

                    <TextView style="@style/Title" android:text="@string/app_name" />

                    <TextView
                        android:id="@+id/model"
                        style="@style/Note"
                        android:accessibilityLiveRegion="polite"
                        android:ellipsize="middle"
                        android:singleLine="true" />
                </LinearLayout>

                <Button
                    android:id="@+id/open_model"
                    style="@style/TextButton"
                    android:text="@string/open_model" />
            </LinearLayout>

            <Button
                android:id="@+id/use_bundled"
                style="@style/TextButton"
                android:layout_gravity="end"
                android:text="@string/use_bundled" />

            <TextView android:id="@+id/problem" style="@style/Warning" />

            <Button android:id="@+id/retry" style="@style/TextButton" android:text="@string/retry" />

            <LinearLayout style="@style/Card" android:backgroundTint="@color/source_card">

                <LinearLayout style="@style/Row">

                    <TextView
                        android:id="@+id/source_language"
                        style="@style/Language"
                        android:labelFor="@+id/source" />

                    <ImageButton
                        android:id="@+id/swap"
                        style="@style/IconButton"
                        android:contentDescription="@string/swap"
                        android:src="@drawable/swap" />

                    <ImageButton
                        android:id="@+id/clear"
                        style="@style/IconButton"
                        android:contentDescription="@string/clear"
                        android:src="@drawable/clear" />
                </LinearLayout>

                <!-- A long text scrolls inside the field, which keeps its translation in sight. -->
                <EditText
                    android:id="@+id/source"
                    style="@style/Sentence"
                    android:background="@null"
                    android:hint="@string/source_hint"
                    android:imeOptions="flagNoFullscreen"
                    android:importantForAutofill="no"
                    android:inputType="textMultiLine|textCapSentences"
                    android:maxLines="6" />
            </LinearLayout>

            <LinearLayout style="@style/Card" android:backgroundTint="@color/target_card">

                <LinearLayout style="@style/Row">

                    <TextView android:id="@+id/target_language" style="@style/Language" />

                    <TextView
                        android:id="@+id/status"
                        style="@style/Note"
                        android:layout_marginEnd="12dp" />
                </LinearLayout>

                <TextView
                    android:id="@+id/translation"
                    style="@style/Sentence"
                    android:hint="@string/target_hint"
                    android:saveEnabled="false"
                    android:textIsSelectable="true" />

                <TextView
                    android:id="@+id/doubtful"
                    style="@style/Warning"
                    android:text="@string/doubtful"
                    android:textColor="@color/faint_ink" />

                <TextView android:id="@+id/cut" style="@style/Warning" android:text="@string/cut" />

                <LinearLayout
                    android:id="@+id/actions"
                    style="@style/Row"
                    android:gravity="end|center_vertical">

                    <Button
                        android:id="@+id/replace"
                        style="@style/TextButton"
                        android:text="@string/replace" />

                    <ImageButton
                        android:id="@+id/copy"
                        style="@style/IconButton"
                        android:contentDescription="@string/copy"
                        android:src="@drawable/copy" />

                    <ImageButton
                        android:id="@+id/share"
                        style="@style/IconButton"
                        android:contentDescription="@string/share"
                        android:src="@drawable/share" />
                </LinearLayout>
            </LinearLayout>

            <TextView style="@style/Note" android:padding="12dp" android:text="@string/limits" />
        </LinearLayout>
    </ScrollView>
</FrameLayout>
