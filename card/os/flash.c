#include "os/flash.h"

#include "base/bytes.h"
#include "chips/chip.h"

bool flash_is_erased(const uint32_t *first_page, size_t pages)
{
    uint32_t common = FLASH_ERASED;
    const uint32_t *end = first_page + pages * FLASH_PAGE_WORDS;
    for (const uint32_t *word = first_page; word < end; word += 4) {
        common &= word[0] & word[1] & word[2] & word[3];
    }
    return common == FLASH_ERASED;
}

void flash_clear(const uint32_t *first_page, size_t pages)
{
    for (size_t i = 0; i < pages; i++) {
        const uint32_t *page = first_page + i * FLASH_PAGE_WORDS;
        if (!flash_is_erased(page, 1)) {
            chip_keep_alive();
            chip_flash_erase(page);
        }
    }
}

bool flash_write(const uint32_t *pages, size_t offset, const void *data, size_t length)
{
    for (size_t done = 0; done < length;) {
        size_t at = offset + done;
        size_t room = 4 - at % 4;
        size_t taken = length - done < room ? length - done : room;
        uint32_t word = FLASH_ERASED;
        bytes_copy((uint8_t *)&word + at % 4, (const uint8_t *)data + done, taken);
        chip_flash_program(pages + at / 4, word);
        done += taken;
    }
    return bytes_equal((const uint8_t *)pages + offset, data, length) != 0;
}
