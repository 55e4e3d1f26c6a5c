<a:tc>
  <a:txBody>{text}</a:txBody>
  <a:tcPr>
    <a:lnL w="0"><a:noFill/></a:lnL><a:lnR w="0"><a:noFill/></a:lnR>
    <a:lnT w="9525">{rule}</a:lnT><a:lnB w="9525">{rule}</a:lnB>
    {fill}
  </a:tcPr>
</a:tc>
