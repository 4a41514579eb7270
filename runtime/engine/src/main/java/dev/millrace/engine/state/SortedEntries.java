package dev.millrace.engine.state;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Entries by their keys, in sorted arrays of a bounded size. Most buckets have only the lowest key, which therefore costs no array.
 * A search begins where the last one ended, since entries are mostly walked in order or added at the end.
 */
final class SortedEntries {
    private static final int PAGE_ENTRIES = 64;

    private @Nullable Entry lowest;

    /** None is empty. */
    private @Nullable List<Page> pages;

    private int size;

    // Where the last search ended: the first entry that is not below its key, or the end of the last page.
    private int page;
    private int index;

    private static final class Page {
        private Entry[] entries;
        private int size;

        Page(Entry[] entries, int size) {
            this.entries = entries;
            this.size = size;
        }
    }

    int size() {
        return size;
    }

    @Nullable
    Entry get(byte[] key) {
        if (key.length == 0) {
            return lowest;
        }
        return pages != null && seek(pages, key) ? pages.get(page).entries[index] : null;
    }

    @Nullable
    Entry ceiling(byte[] key) {
        if (key.length == 0 && lowest != null) {
            return lowest;
        }
        if (pages == null) {
            return null;
        }
        seek(pages, key);
        return current(pages);
    }

    @Nullable
    Entry higher(byte[] key) {
        if (pages == null) {
            return null;
        }
        if (seek(pages, key) && ++index == pages.get(page).size && page < pages.size() - 1) {
            page++;
            index = 0;
        }
        return current(pages);
    }

    private @Nullable Entry current(List<Page> all) {
        Page at = all.get(page);
        return index < at.size ? at.entries[index] : null;
    }

    /** Returns whether the key itself was found. */
    private boolean seek(List<Page> all, byte[] key) {
        Entry last = current(all);
        if (last != null && last.key == key) {
            return true;
        }
        long prefix = Entry.prefixOf(key);
        page = all.size() - 1;
        Page at = all.get(page);
        if (at.entries[at.size - 1].compareTo(prefix, key) < 0) {
            index = at.size;
            return false;
        }
        if (page > 0) {
            page = firstPageReaching(all, prefix, key);
            at = all.get(page);
        }
        int low = 0;
        int high = at.size - 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (at.entries[middle].compareTo(prefix, key) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        index = low;
        return at.entries[low].compareTo(prefix, key) == 0;
    }

    private static int firstPageReaching(List<Page> all, long prefix, byte[] key) {
        int low = 0;
        int high = all.size() - 1;
        // Queues are taken from at the front, so the first page is tried first.
        for (int middle = 0; low < high; middle = (low + high) >>> 1) {
            Page at = all.get(middle);
            if (at.entries[at.size - 1].compareTo(prefix, key) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Returns the entry that it has for that key already, and then adds nothing. */
    @Nullable
    Entry addIfAbsent(Entry entry) {
        if (entry.key.length == 0) {
            if (lowest != null) {
                return lowest;
            }
            lowest = entry;
        } else if (pages == null) {
            pages = new ArrayList<>(1);
            pages.add(new Page(new Entry[] {entry}, 1));
        } else if (seek(pages, entry.key)) {
            return current(pages);
        } else {
            insert(pages, entry);
        }
        size++;
        return null;
    }

    private void insert(List<Page> all, Entry entry) {
        Page at = all.get(page);
        if (at.size == PAGE_ENTRIES) {
            // Entries that come in order leave full pages behind.
            int kept = index == PAGE_ENTRIES ? PAGE_ENTRIES : PAGE_ENTRIES / 2;
            Page rest = new Page(Arrays.copyOfRange(at.entries, kept, kept + PAGE_ENTRIES), PAGE_ENTRIES - kept);
            Arrays.fill(at.entries, kept, PAGE_ENTRIES, null);
            at.size = kept;
            all.add(page + 1, rest);
            if (index >= kept) {
                at = rest;
                page++;
                index -= kept;
            }
        } else if (at.size == at.entries.length) {
            at.entries = Arrays.copyOf(at.entries, Math.min(PAGE_ENTRIES, 4 * at.size));
        }
        System.arraycopy(at.entries, index, at.entries, index + 1, at.size++ - index);
        at.entries[index] = entry;
    }

    @Nullable
    Entry remove(byte[] key) {
        Entry removed = get(key);
        if (removed == null) {
            return null;
        }
        size--;
        if (key.length == 0) {
            lowest = null;
        } else {
            removeCurrent(Objects.requireNonNull(pages));
        }
        return removed;
    }

    private void removeCurrent(List<Page> all) {
        Page at = all.get(page);
        System.arraycopy(at.entries, index + 1, at.entries, index, --at.size - index);
        Arrays.fill(at.entries, at.size, at.size + 1, null);
        if (at.size == 0) {
            all.remove(page);
            pages = all.isEmpty() ? null : all;
            page = 0;
        }
    }

    void clear() {
        lowest = null;
        pages = null;
        size = 0;
        page = 0;
        index = 0;
    }
}
