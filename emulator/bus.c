#include "bus.h"

#include <string.h>

#include "chips/mips/devices.h"

/*
 * The firmware waits for input by reading a port's status. Reading it twice in vain, with nothing
 * sent in between, stops the machine, so that waiting costs nothing.
 */
static stop_reason read_port(queue *q, uint32_t offset, uint32_t *value, stop_reason if_empty)
{
    bool empty = q->read == q->written;
    if (empty && (q->polled || offset == PORT_DATA)) {
        return if_empty;
    }
    q->polled = empty;
    if (offset == PORT_DATA) {
        *value = q->bytes[q->read++ % PORT_BYTES];
    } else {
        *value = PORT_CAN_SEND | (empty ? 0 : PORT_RECEIVED);
    }
    return RUNNING;
}

static bool is_port(uint32_t offset, uint32_t size)
{
    return size == 1 && (offset == PORT_DATA || offset == PORT_STATUS);
}

static bool is_coprocessor(const machine *m, uint32_t address, uint32_t size)
{
    return size == 4 && address - COPROCESSOR < COPROCESSOR_BYTES && m->coprocessor.read;
}

static bool read_flash(machine *m, const region *from, uint32_t address, uint32_t size,
                       uint32_t *value)
{
    if (address - from->base >= from->size) {
        return false;
    }
    uint32_t word;
    memcpy(&word, from->bytes + ((address - from->base) & ~3U), 4);
    *value = word >> 8 * (address & 3) & UINT32_MAX >> (32 - 8 * size);
    m->flash_loads++;
    return true;
}

stop_reason bus_load(machine *m, uint32_t address, uint32_t size, uint32_t *value)
{
    if (read_flash(m, &m->code, address, size, value) ||
        read_flash(m, &m->flash, address, size, value)) {
        return RUNNING;
    }
    if (is_coprocessor(m, address, size)) {
        *value = m->coprocessor.read(m->coprocessor.context, address - COPROCESSOR, &m->clock);
        return RUNNING;
    }
    if (is_port(address - LINK_PORT, size)) {
        return read_port(&m->link_in, address - LINK_PORT, value, STOP_LINK_EMPTY);
    }
    if (is_port(address - NOISE_PORT, size)) {
        if (m->noise_failed) {
            *value = PORT_ERROR;
            return RUNNING;
        }
        return read_port(&m->noise, address - NOISE_PORT, value, STOP_NOISE_EMPTY);
    }
    return STOP_BAD_LOAD;
}

static stop_reason write_flash(machine *m, uint32_t offset, uint32_t value)
{
    bool erasing = m->flash_mode == FLASH_ERASE;
    if (!erasing && m->flash_mode != FLASH_PROGRAM) {
        return STOP_BAD_STORE;
    }
    if (erasing && offset % m->page_bytes != 0) {
        return RUNNING;
    }
    m->erase_counts[offset / m->page_bytes] += erasing;
    if (++m->flash_operations == m->cut_at) {
        m->stop_value = value;
        return STOP_POWER_CUT;
    }
    if (erasing) {
        memset(m->flash.bytes + offset, 0xff, m->page_bytes);
    } else {
        uint32_t word;
        memcpy(&word, m->flash.bytes + offset, 4);
        m->reprogrammed += word != UINT32_MAX;
        word &= value;
        memcpy(m->flash.bytes + offset, &word, 4);
    }
    return RUNNING;
}

stop_reason bus_store(machine *m, uint32_t address, uint32_t size, uint32_t value)
{
    if (size == 4 && address - m->flash.base < m->flash.size) {
        return write_flash(m, address - m->flash.base, value);
    }
    if (size == 4 && address == FLASH_MODE) {
        m->flash_mode = value;
        return RUNNING;
    }
    if (is_coprocessor(m, address, size)) {
        m->coprocessor.write(m->coprocessor.context, address - COPROCESSOR, value, &m->clock);
        return RUNNING;
    }
    if (size == 1 && address == LINK_PORT + PORT_DATA) {
        queue *q = &m->link_out;
        if (q->written - q->read == PORT_BYTES) {
            return STOP_LINK_FULL;
        }
        q->bytes[q->written++ % PORT_BYTES] = (uint8_t)value;
        m->link_in.polled = false;
        return RUNNING;
    }
    return STOP_BAD_STORE;
}
