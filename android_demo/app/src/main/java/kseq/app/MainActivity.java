package kseq.app;

import android.app.Activity;
import android.content.ClipData;
import android.content.ClipboardManager;
import android.content.Intent;
import android.os.Build;
import android.os.Bundle;
import android.os.Handler;
import android.os.Looper;
import android.text.Editable;
import android.text.SpannableString;
import android.text.Spanned;
import android.text.TextWatcher;
import android.text.style.BackgroundColorSpan;
import android.view.View;
import android.widget.EditText;
import android.widget.TextView;
import android.widget.Toast;
import java.util.Locale;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import kseq.core.Translation;
import kseq.core.screen.ModelSource;
import kseq.core.screen.Screen;
import kseq.core.screen.ScreenState;

/** Binds the views to a {@link Screen}, which holds the logic and outlives a rotation. */
public final class MainActivity extends Activity {
  private static final int PICK_MODEL = 1;
  private static final float DISABLED_ALPHA = 0.38f;
  private static final Executor WORKER = Executors.newSingleThreadExecutor();
  private static final Executor UI = new Handler(Looper.getMainLooper())::post;

  private Screen screen;
  private ScreenState state;
  private Translation shown;

  @Override
  protected void onCreate(Bundle savedState) {
    super.onCreate(savedState);
    setContentView(R.layout.main);
    screen = (Screen) getLastNonConfigurationInstance();
    if (screen == null) {
      ModelSource reverse = BundledModel.reverse(this);
      screen = new Screen(BundledModel.forward(this), reverse, LiteRtRunner::new, WORKER, UI);
    }

    EditText source = findViewById(R.id.source);
    source.addTextChangedListener(new Typing());
    if (savedState == null) { // otherwise the field restores its own text
      CharSequence selection = getIntent().getCharSequenceExtra(Intent.EXTRA_PROCESS_TEXT);
      source.append(selection == null ? "" : selection.toString());
      source.requestFocus();
    }

    onClick(R.id.clear, () -> source.setText(""));
    onClick(R.id.swap, screen::swap);
    onClick(R.id.retry, screen::retry);
    onClick(R.id.copy, () -> handOver(this::copy));
    onClick(R.id.share, () -> handOver(this::share));
    onClick(R.id.replace, this::replaceSelection);
    onClick(R.id.open_model, this::pickModel);
    onClick(R.id.use_bundled, screen::openBundled);
    screen.attach(this::render);
  }

  @Override
  public Object onRetainNonConfigurationInstance() {
    return screen;
  }

  @Override
  protected void onDestroy() {
    if (!isChangingConfigurations()) {
      screen.close();
    }
    super.onDestroy();
  }

  @Override
  protected void onActivityResult(int request, int result, Intent data) {
    if (request == PICK_MODEL && result == RESULT_OK && data != null) {
      screen.open(new PickedModel(this, data.getData()));
    }
  }

  private void render(ScreenState state) {
    this.state = state;
    Locale reader = getResources().getConfiguration().getLocales().get(0);

    setText(R.id.model, state.isOpening() ? getString(R.string.opening) : state.modelName());
    setText(R.id.source_language, state.sourceLanguage(reader, getString(R.string.source)));
    setText(R.id.target_language, state.targetLanguage(reader, getString(R.string.target)));
    setText(R.id.source, state.source()); // a swap changes it
    setText(R.id.status, status(state));
    setText(R.id.problem, state.problem());
    showTranslation(state);

    setVisible(R.id.problem, !state.problem().isEmpty());
    setVisible(R.id.retry, state.canRetry());
    setVisible(R.id.cut, !state.translation().finished);
    setVisible(R.id.doubtful, !state.doubts().isEmpty());
    setVisible(R.id.swap, state.canSwap());
    setVisible(R.id.use_bundled, state.isModelPicked());
    setVisible(R.id.actions, !state.markedText().isEmpty());
    setVisible(R.id.replace, isSelectionEditable());
    for (int id : new int[] {R.id.copy, R.id.share, R.id.replace}) {
      findViewById(id).setEnabled(state.hasTranslation());
      findViewById(id).setAlpha(state.hasTranslation() ? 1 : DISABLED_ALPHA);
    }
  }

  private String status(ScreenState state) {
    if (state.sentencesDone() < state.sentenceCount()) {
      return getString(R.string.progress, state.sentencesDone(), state.sentenceCount());
    }
    return state.hasTranslation() ? getString(R.string.time, state.milliseconds()) : "";
  }

  private void showTranslation(ScreenState state) {
    if (shown != state.translation()) {
      shown = state.translation();
      SpannableString text = new SpannableString(state.markedText());
      for (ScreenState.Range doubt : state.doubts()) {
        Object highlight = new BackgroundColorSpan(getColor(R.color.doubt));
        text.setSpan(highlight, doubt.start, doubt.end, Spanned.SPAN_EXCLUSIVE_EXCLUSIVE);
      }
      TextView view = findViewById(R.id.translation);
      view.setText(text);
    }
  }

  private void copy() {
    ClipData clip = ClipData.newPlainText(getString(R.string.target), state.markedText());
    getSystemService(ClipboardManager.class).setPrimaryClip(clip);
    if (Build.VERSION.SDK_INT < Build.VERSION_CODES.TIRAMISU) { // later versions say so themselves
      Toast.makeText(this, R.string.copied, Toast.LENGTH_SHORT).show();
    }
  }

  private void share() {
    Intent send = new Intent(Intent.ACTION_SEND).setType("text/plain");
    startActivity(Intent.createChooser(send.putExtra(Intent.EXTRA_TEXT, state.markedText()), null));
  }

  /** A work profile may forbid the clipboard, and a long text may not fit between processes. */
  private void handOver(Runnable action) {
    try {
      action.run();
    } catch (RuntimeException refused) {
      Toast.makeText(this, R.string.not_sent, Toast.LENGTH_LONG).show();
    }
  }

  private boolean isSelectionEditable() {
    return Intent.ACTION_PROCESS_TEXT.equals(getIntent().getAction())
        && !getIntent().getBooleanExtra(Intent.EXTRA_PROCESS_TEXT_READONLY, false);
  }

  private void replaceSelection() {
    setResult(RESULT_OK, new Intent().putExtra(Intent.EXTRA_PROCESS_TEXT, state.markedText()));
    finish();
  }

  private void pickModel() {
    Intent pick = new Intent(Intent.ACTION_OPEN_DOCUMENT).addCategory(Intent.CATEGORY_OPENABLE);
    startActivityForResult(pick.setType("*/*"), PICK_MODEL); // .tflite has no MIME type
  }

  private void onClick(int id, Runnable action) {
    findViewById(id).setOnClickListener(clicked -> action.run());
  }

  private void setText(int id, String text) {
    TextView view = findViewById(id);
    if (!view.getText().toString().equals(text)) { // keeps a selection, and screen readers quiet
      view.setText(text);
    }
  }

  private void setVisible(int id, boolean visible) {
    findViewById(id).setVisibility(visible ? View.VISIBLE : View.GONE);
  }

  private final class Typing implements TextWatcher {
    @Override
    public void beforeTextChanged(CharSequence text, int start, int count, int after) {}

    @Override
    public void onTextChanged(CharSequence text, int start, int before, int count) {}

    @Override
    public void afterTextChanged(Editable text) {
      screen.type(text.toString());
    }
  }
}
