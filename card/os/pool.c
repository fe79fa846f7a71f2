#include "os/pool.h"

#include "os/flash.h"

static bool lies_in_table(const key_directory *keys, size_t page)
{
    const size_t from_end = POOL_PAGES - 1 - page;
    return from_end < TABLES * TABLE_PAGES && keys->table_owner[from_end / TABLE_PAGES] != NO_OWNER;
}

void pool_count(census *out, const key_directory *keys)
{
    for (size_t block = 0; block < BLOCKS; block++) {
        const size_t first = block * BLOCK_PAGES;
        const bool taken =
            lies_in_table(keys, first) || lies_in_table(keys, first + BLOCK_PAGES - 1);
        out->grains[block] = taken ? BLOCK_OF_TABLE : 0;
    }
    for (size_t slot = 0; slot < KEY_SLOTS; slot++) {
        out->grains[keys->start[slot] / BLOCK_GRAINS] += keys->grains[slot];
    }
}

size_t pool_room_for_tables(const key_directory *keys)
{
    size_t highest = 0;
    for (size_t slot = 0; slot < KEY_SLOTS; slot++) {
        highest = keys->start[slot] > highest ? keys->start[slot] : highest;
    }
    size_t tables = TABLES;
    while (tables > 0 &&
           table_first_page(tables - 1) < (highest / BLOCK_GRAINS + 2) * BLOCK_PAGES) {
        tables--;
    }
    return tables;
}

size_t pool_table_of(const key_directory *keys, size_t slot)
{
    size_t table = 0;
    while (table < TABLES && keys->table_owner[table] != slot) {
        table++;
    }
    return table;
}

void pool_sweep(const key_directory *keys)
{
    census used;
    pool_count(&used, keys);
    for (size_t page = 0; page < POOL_PAGES; page++) {
        const size_t grains = page / BLOCK_PAGES < BLOCKS ? used.grains[page / BLOCK_PAGES] : 0;
        if ((grains == 0 || grains == BLOCK_OF_TABLE) && !lies_in_table(keys, page)) {
            flash_clear(pool_page(page), 1);
        }
    }
}
