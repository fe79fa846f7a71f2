package ibecard;

import ibecard.vendor.Core;
import javacard.framework.APDU;
import javacard.framework.Applet;
import javacard.framework.ISO7816;
import javacard.framework.ISOException;
import javacard.framework.JCSystem;
import javacard.framework.Util;

/**
 * The card as a Java Card 3.0.5 Classic applet. It moves APDUs between the runtime and the C core,
 * and tells the core of resets and selections; what a command means is the core's business.
 */
public final class IbeCardApplet extends Applet {
    private static final short HEADER_BYTES = 4;
    private static final short STATUS_BYTES = 2;
    private static final byte SELECT_BY_NAME = 0x04;
    private static final byte CLA_SECURE = 0x04;

    /** A command, then its response. A runtime's own buffer may have as few as 133 bytes. */
    private final byte[] message;

    /** Whether the core was reset since the card was. */
    private final boolean[] started;

    private IbeCardApplet() {
        message = JCSystem.makeTransientByteArray(Core.APDU_BYTES, JCSystem.CLEAR_ON_DESELECT);
        started = JCSystem.makeTransientBooleanArray((short) 1, JCSystem.CLEAR_ON_RESET);
    }

    /**
     * The parameters are the instance's AID, control information and application data, each after
     * its length. The applet has no settings, so it refuses application data.
     */
    public static void install(byte[] parameters, short offset, byte length) {
        byte aidLength = parameters[offset];
        short control = (short) (offset + 1 + aidLength);
        short data = (short) (control + 1 + parameters[control]);
        if (parameters[data] != 0) {
            ISOException.throwIt(ISO7816.SW_WRONG_DATA);
        }
        IbeCardApplet applet = new IbeCardApplet();
        if (aidLength == 0) {
            applet.register();
        } else {
            applet.register(parameters, (short) (offset + 1), aidLength);
        }
    }

    /** Refuses T=0, where the runtime would answer GET RESPONSE in the core's place. */
    @Override
    public boolean select() {
        if (!started[0]) {
            Core.reset();
            started[0] = true;
        }
        return (byte) (APDU.getProtocol() & APDU.PROTOCOL_TYPE_MASK) != APDU.PROTOCOL_T0;
    }

    /** A SELECT makes the core drop its secure channel and half-done commands, but not the PIN. */
    @Override
    public void deselect() {
        message[ISO7816.OFFSET_CLA] = ISO7816.CLA_ISO7816;
        message[ISO7816.OFFSET_INS] = ISO7816.INS_SELECT;
        message[ISO7816.OFFSET_P1] = SELECT_BY_NAME;
        message[ISO7816.OFFSET_P2] = 0;
        Core.process(message, HEADER_BYTES);
    }

    @Override
    public void process(APDU apdu) {
        short length = receive(apdu);
        if (selectingApplet()) {
            length = HEADER_BYTES; // Drops the instance's AID, which the core need not know.
        }
        short expected = apdu.setOutgoing();
        if (expected != 0) {
            message[length++] = (byte) expected;
        }

        short dataLength = (short) (Core.process(message, length) - STATUS_BYTES);
        short status = Util.getShort(message, dataLength);
        try {
            apdu.setOutgoingLength(dataLength);
            apdu.sendBytesLong(message, (short) 0, dataLength);
        } finally {
            Util.arrayFillNonAtomic(message, (short) 0, Core.APDU_BYTES, (byte) 0);
        }
        if (status != ISO7816.SW_NO_ERROR) {
            ISOException.throwIt(status);
        }
    }

    /** The API allows receiving only in cases 3 and 4. A wrapped command has at least its MAC. */
    private static boolean hasData(byte[] header) {
        boolean wrapped = (byte) (header[ISO7816.OFFSET_CLA] & CLA_SECURE) != 0;
        return header[ISO7816.OFFSET_LC] != 0
                && (wrapped || ApduSpec.takesData(header[ISO7816.OFFSET_INS]));
    }

    /** Gathers the command without its Le, and leaves no PIN in the runtime's buffer. */
    private short receive(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        short count = hasData(buffer) ? apdu.setIncomingAndReceive() : (short) 0;
        short end = count == 0 ? HEADER_BYTES : ISO7816.OFFSET_CDATA;
        Util.arrayCopyNonAtomic(buffer, (short) 0, message, (short) 0, end);
        while (count > 0) {
            end = Util.arrayCopyNonAtomic(buffer, ISO7816.OFFSET_CDATA, message, end, count);
            Util.arrayFillNonAtomic(buffer, ISO7816.OFFSET_CDATA, count, (byte) 0);
            count = apdu.receiveBytes(ISO7816.OFFSET_CDATA);
        }
        return end;
    }
}
