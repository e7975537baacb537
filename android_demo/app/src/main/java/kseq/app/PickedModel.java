package kseq.app;

import android.content.ContentResolver;
import android.content.Context;
import android.database.Cursor;
import android.net.Uri;
import android.provider.OpenableColumns;
import java.io.IOException;
import java.io.InputStream;
import kseq.core.screen.ModelSource;

/** A document from the file picker. */
final class PickedModel implements ModelSource {
  private final ContentResolver resolver;
  private final Uri document;

  PickedModel(Context context, Uri document) {
    this.resolver = context.getApplicationContext().getContentResolver();
    this.document = document;
  }

  @Override
  public String name() {
    String[] columns = {OpenableColumns.DISPLAY_NAME};
    try (Cursor row = resolver.query(document, columns, null, null, null)) {
      return row != null && row.moveToFirst() ? row.getString(0) : document.getLastPathSegment();
    }
  }

  @Override
  public InputStream open() throws IOException {
    InputStream stream = resolver.openInputStream(document);
    if (stream == null) {
      throw new IOException("the app that holds it has stopped.");
    }
    return stream;
  }
}
