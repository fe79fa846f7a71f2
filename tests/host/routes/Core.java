package ibecard.vendor;

import com.licel.jcardsim.base.Simulator;
import ibecard.IbeCardApplet;
import java.util.HexFormat;
import javacard.framework.AID;
import javacard.framework.SystemException;

/** Stands in for the vendor's package and prints its calls, while main drives the applet. */
public final class Core {
    private static final HexFormat HEX = HexFormat.of();

    public static void reset() {
        System.out.println("  core: reset");
    }

    public static short process(byte[] apdu, short length) {
        System.out.println("  core: " + HEX.formatHex(apdu, 0, length));
        System.arraycopy(HEX.parseHex("ab9000"), 0, apdu, 0, 3);
        return 3;
    }

    public static void main(String[] steps) {
        Simulator card = new Simulator();
        for (String step : steps) {
            System.out.println(step);
            if (step.startsWith("T=")) {
                card.changeProtocol(step);
            } else if (step.equals("reset")) {
                card.reset();
            } else if (step.startsWith("install ")) {
                install(card, HEX.parseHex(step.substring(8)));
            } else {
                System.out.println("  " + HEX.formatHex(card.transmitCommand(HEX.parseHex(step))));
            }
        }
    }

    private static void install(Simulator card, byte[] parameters) {
        AID aid = new AID(parameters, (short) 1, parameters[0]);
        try {
            card.installApplet(
                    aid, IbeCardApplet.class, parameters, (short) 0, (byte) parameters.length);
        } catch (SystemException refused) {
            System.out.println("  refused");
        }
    }
}
